AC_INIT([records], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
AM_PROG_AS
LT_INIT

dnl Probes must get true answers, whether they compile, link or run.
AC_CHECK_FUNC([no_such_function], [AC_MSG_ERROR([a missing function was found])])
AC_CHECK_FUNC([puts], [], [AC_MSG_ERROR([puts was not found])])
AC_RUN_IFELSE([AC_LANG_PROGRAM([], [return 0;])], [], [AC_MSG_ERROR([programs do not run])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
