#include "llvm-passes/points-to/effects.h"

#include "llvm-passes/points-to/sanitizers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace adarare::points_to {
namespace {

struct Family {
  Behaviour behaviour;
  const char* names;  // A name that ends in * is a prefix.
};

// Names are as plain_name() leaves them.
constexpr Family kFamilies[] = {
    {{Effect::kNone},
     "free cfree malloc_usable_size munmap mprotect madvise abort exit _exit _Exit __assert_fail "
     "__stack_chk_fail strlen strnlen strcmp strncmp strcasecmp strncasecmp strcoll strspn strcspn "
     "strxfrm strlcpy strlcat strftime memcmp bcmp bzero explicit_bzero wcslen wcscmp wcsncmp "
     "wmemcmp mblen mbtowc wctomb mbstowcs wcstombs mbrtowc wcrtomb mbsinit atoi atol atoll atof "
     "printf fprintf dprintf sprintf snprintf vprintf vfprintf vdprintf vsprintf vsnprintf scanf "
     "fscanf sscanf vsscanf vfscanf puts fputs putc fputc putchar getc fgetc getchar ungetc fread "
     "fwrite fclose pclose fflush fseek fseeko ftell ftello fgetpos fsetpos rewind feof ferror "
     "clearerr fileno setbuf setvbuf perror __overflow __uflow error err errx warn warnx syslog "
     "open openat creat close read write pread pwrite lseek stat fstat lstat fstatat __xstat "
     "__fxstat __lxstat access unlink remove rename mkdir rmdir chdir chmod fchmod ftruncate fsync "
     "readlink mkstemp mkstemps umask getuid geteuid getgid closedir isatty pipe dup dup2 poll "
     "select send recv system fnmatch getpid "
     "getpagesize sysconf getrusage getrlimit setrlimit time clock clock_gettime gettimeofday "
     "mktime timegm difftime sleep usleep nanosleep rand random srand srandom getrandom tolower "
     "toupper frexp frexpf frexpl modf modff modfl sincos sincosf setjmp _setjmp __sigsetjmp "
     "sigsetjmp longjmp _longjmp siglongjmp sigemptyset sigaddset sigprocmask pthread_self "
     "pthread_mutex* pthread_cond* pthread_rwlock* pthread_spin* pthread_attr* _Unwind_Resume "
     "__cxa_guard_* __cxa_free_exception __cxa_rethrow __cxa_pure_virtual __cxa_bad_* "
     "__cxa_throw_bad_array_new_length _Zdl* _Zda* _ZSt9terminatev _ZSt11_Hash_bytes* "
     "_ZNSaI* _ZNSt9exceptionD* _ZNSt13runtime_errorD* _ZNSt11logic_errorD* _ZNSt8ios_base4Init* "
     "_ZNKSt8__detail20_Prime_rehash_policy* _ZNSt6chrono3_V2* string::D* string::10_M_dispose* "
     "string::8_M_erase* string::7compare* string::4find* string::5rfind* string::12find_* "
     "string::13find_* string::16find_* string::17find_* string::4size* string::6length* "
     "string::5empty* string::8capacity* string::5clear* string::8pop_back* string::4copy*"},
    {{Effect::kAllocate, 0},
     "malloc valloc __cxa_allocate_exception _Znwm _Znam _Znwj _Znaj _ZnwmR* _ZnamR* _ZnwmSt* "
     "_ZnamSt* _ZnwjR* _ZnajR* _ZnwjSt* _ZnajSt*"},
    {{Effect::kAllocate, 1}, "aligned_alloc memalign"},
    {{Effect::kAllocate},
     "pvalloc strdup strndup __strdup __strndup wcsdup fopen fdopen fmemopen tmpfile popen opendir "
     "fdopendir string::9_M_create*"},
    {{Effect::kAllocateArray}, "calloc"},
    {{Effect::kAllocateInto, 0}, "posix_memalign asprintf vasprintf getline getdelim __getdelim"},
    {{Effect::kAllocateOrFill, 0}, "getcwd mmap tmpnam"},
    {{Effect::kAllocateOrFill, 1}, "realpath __cxa_demangle"},
    {{Effect::kReallocate}, "realloc reallocarray"},
    {{Effect::kReturn, 0}, "strcpy strncpy strcat strncat wcscpy wcsncpy wcscat fgets mkdtemp"},
    {{Effect::kReturn, 1}, "gmtime_r localtime_r ctime_r asctime_r"},
    {{Effect::kReturn, 2}, "freopen"},
    {{Effect::kReturnInside, 0},
     "strchr strrchr strchrnul strstr strcasestr strpbrk stpcpy stpncpy memchr memrchr rawmemchr "
     "memmem memccpy index rindex wcschr wcsrchr wcsstr wmemchr strptime"},
    {{Effect::kReturnOwnMemory},
     "_ZNKSt13runtime_error4what* _ZNKSt11logic_error4what* sbrk "
     "__errno_location __ctype_* getenv secure_getenv strerror strsignal setlocale localeconv "
     "nl_langinfo gmtime localtime ctime asctime readdir dlerror textdomain bindtextdomain"},
    {{Effect::kTranslate, 0}, "gettext ngettext basename __xpg_basename dirname"},
    {{Effect::kTranslate, 1}, "dgettext dcgettext dngettext dcngettext"},
    {{Effect::kParseNumber},
     "strtol strtoul strtoll strtoull strtod strtof strtold strtoimax strtoumax wcstol wcstoul "
     "wcstod"},
    {{Effect::kTokenise}, "strtok"},
    {{Effect::kTokenise, 2}, "strtok_r"},
    {{Effect::kTokenise, 0}, "strsep"},
    {{Effect::kCopy}, "memcpy memmove"},
    {{Effect::kCopyToEnd}, "mempcpy"},
    {{Effect::kCopyFromFirst}, "bcopy"},
    {{Effect::kFill}, "memset"},
    {{Effect::kSort}, "qsort qsort_r"},
    {{Effect::kSearch}, "bsearch"},
    {{Effect::kCallLater, 0}, "atexit at_quick_exit __cxa_atexit __cxa_thread_atexit"},
    {{Effect::kStartThread, 2}, "pthread_create"},
    {{Effect::kStartThread, 1}, "thrd_create"},
    {{Effect::kInterrupt},
     "signal __sysv_signal bsd_signal sigaction sigset timer_create clone makecontext __kmpc_fork* "
     "GOMP_* _ZNSt6thread15_M_start_thread*"},
    {{Effect::kThrow}, "__cxa_throw __cxa_init_primary_exception"},
    {{Effect::kCatch}, "__cxa_begin_catch __cxa_get_exception_ptr"},
    {{Effect::kRunCallbacks}, "__cxa_end_catch"},
    {{Effect::kConstructError},
     "_ZNSt13runtime_errorC* _ZNSt11logic_errorC* _ZNSt12out_of_rangeC* _ZNSt12length_errorC* "
     "_ZNSt16invalid_argumentC* _ZNSt14overflow_errorC*"},
    {{Effect::kDynamicCast}, "__dynamic_cast"},
    {{Effect::kUseStream},
     "_ZNSi4read* _ZNSi4peek* _ZNSi3get* _ZNSi7getline* _ZNSi10_M_extractId* _ZNSi10_M_extractIl* "
     "_ZSt16__ostream_insert* _ZNSo9_M_insert* _ZNSo3put* _ZNSo5write* _ZNSo5flush* _ZNSolsEi "
     "_ZNSolsEj _ZNSolsEl _ZNSolsEm _ZNSolsEd _ZStlsISt11char_traitsIcEERSt13basic_ostream* "
     "_ZStlsIcSt11char_traitsIcESaIcEERSt13basic_ostream*"},
    {{Effect::kGrowString},
     "string::9_M_append* string::10_M_replace* string::14_M_replace_aux* string::9_M_assign* "
     "string::9_M_mutate* string::12_M_constructEmc string::7reserve* string::6resize* "
     "string::9push_back* string::6appendE* string::6assignEPK* string::6insertEm* "
     "string::7replaceEm* string::5eraseEm* string::pL* string::aSEPKc string::aSERK* "
     "string::C1Ev string::C2Ev string::C1ERK* string::C2ERK* string::C1EPKc* string::C2EPKc*"},
    {{Effect::kStringData},
     "string::5c_str* string::4data* string::7_M_dataEv string::ixEm string::2atEm string::4back* "
     "string::5front* string::5begin* string::3end*"},
    {{Effect::kLinkNodes, 1},
     "_ZSt29_Rb_tree_insert_and_rebalance* _ZSt28_Rb_tree_rebalance_for_erase*"},
    {{Effect::kLinkNodes, 0}, "_ZNSt8__detail15_List_node_base*"},
    {{Effect::kFollowLinks, 1}, "_ZSt18_Rb_tree_increment* _ZSt18_Rb_tree_decrement*"},
};

// Removes what glibc's headers and the sanitizers add to a name, and shortens std::string's.
std::string plain_name(llvm::StringRef name) {
  for (const char* mangled : {"_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE",
                              "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"}) {
    if (name.consume_front(mangled)) return "string::" + name.str();
  }
  for (const char* prefix : {"__asan_mem", "__msan_mem", "__tsan_mem", "__hwasan_mem"}) {
    if (name.consume_front(prefix)) return "mem" + name.str();
  }
  name.consume_front("__isoc99_");
  name.consume_front("__isoc23_");
  if (name.consume_back("_chk")) name.consume_front("__");
  name.consume_back("_unlocked");
  name.consume_back("64");
  return name.str();
}

}  // namespace

Behaviour behaviour_of(std::string_view symbol) {
  struct Index {
    llvm::StringMap<Behaviour> names;
    std::vector<std::pair<std::string_view, Behaviour>> prefixes;
  };
  static const Index index = [] {
    Index built;
    for (const Family& family : kFamilies) {
      for (llvm::StringRef name : llvm::split(family.names, ' ')) {
        if (name.consume_back("*")) {
          built.prefixes.emplace_back(name, family.behaviour);
        } else {
          built.names[name] = family.behaviour;
        }
      }
    }
    return built;
  }();

  const std::string name = plain_name(symbol);
  if (const auto found = index.names.find(name); found != index.names.end()) return found->second;
  for (const auto& [prefix, behaviour] : index.prefixes) {
    if (name.starts_with(prefix)) return behaviour;
  }
  const bool throws_standard_error =
      name.starts_with("_ZSt") && name.find("__throw_") != std::string::npos;
  return {is_instrumentation(name) || throws_standard_error ? Effect::kNone : Effect::kUnknown};
}

}  // namespace adarare::points_to
