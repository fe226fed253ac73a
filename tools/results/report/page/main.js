const report = JSON.parse(document.getElementById('data').textContent);

document.title = `${report.target?.name ?? report.status.folder} – AdaRare report`;
document.querySelector('main').append(element('div',
    pageHeader(report),
    totalTiles(report),
    warningBoxes(report.status.warnings),
    report.notices.map(notice),
    progressSection(report),
    scheduleSections(report),
    bugsSection(report),
    codeSection(report)));

document.querySelector('nav').append(
    element('b', 'AdaRare'),
    ...[...document.querySelectorAll('section')].map(({id, firstChild}) =>
        Object.assign(element('a', firstChild.textContent), {href: `#${id}`})));

drawCharts();
