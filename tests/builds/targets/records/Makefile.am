noinst_LTLIBRARIES = libparser.la
libparser_la_SOURCES = parse.c tag.S

lib_LTLIBRARIES = libloaders.la
libloaders_la_SOURCES = load.c
libloaders_la_LIBADD = libparser.la
libloaders_la_LDFLAGS = -no-undefined

bin_PROGRAMS = records records-static
records_SOURCES = main.c
records_LDADD = libloaders.la
records_static_SOURCES = main.c
records_static_LDADD = libloaders.la
records_static_LDFLAGS = -static-libtool-libs
