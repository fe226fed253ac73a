const report = JSON.parse(document.getElementById('data').textContent);
const link = report.code.source && sourceLinker(report.code.files);

document.title = `${report.target?.name ?? report.status.folder} – AdaRare report`;
document.querySelector('main').append(element('div',
    pageHeader(report),
    totalTiles(report),
    warningBoxes(report.status.warnings),
    report.notices.map(notice),
    bugsSection(report),
    blockersSection(report, link),
    progressSection(report),
    scheduleSections(report),
    codeSection(report, link)));

document.querySelector('nav').append(
    element('b', 'AdaRare'),
    ...[...document.querySelectorAll('section')].map(({id, firstChild}) =>
        Object.assign(element('a', firstChild.textContent), {href: `#${id}`})));

drawCharts();
