project('records', 'c')

loaders = library('loaders', 'load.c', 'parse.c', 'tag.S')
executable('records', 'main.c', link_with: loaders)
