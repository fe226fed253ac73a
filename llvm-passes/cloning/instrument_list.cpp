#include "llvm-passes/cloning/instrument_list.h"

#include <fnmatch.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FileSystem.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "llvm-passes/cloning/list_variables.h"

namespace adarare::cloning {
namespace {

constexpr int kAflMatchesWholeNames = 502;

// A pattern need only match the end of a name, and never matches a name shorter than itself.
bool any_matches(const std::vector<std::string>& patterns, const std::string& name) {
  return llvm::any_of(patterns, [&](const std::string& pattern) {
    return name.size() >= pattern.size() && fnmatch(("*" + pattern).c_str(), name.c_str(), 0) == 0;
  });
}

// AFL++ goes by the function's first instruction.
std::string listed_file_of(const llvm::Function& function) {
  const llvm::DILocation* place = function.getEntryBlock().getFirstInsertionPt()->getDebugLoc();
  if (place != nullptr && place->getFilename().empty()) place = place->getInlinedAt();
  return place != nullptr && !place->getFilename().empty()
             ? place->getFilename().str()
             : function.getParent()->getSourceFileName();
}

// The list's syntax has no escapes, so a wildcard stands in for each special character.
std::string as_pattern(llvm::StringRef name) {
  std::string pattern = name.str();
  for (char& letter : pattern) {
    if (!llvm::isAlnum(letter) && letter != '_' && letter != '.') letter = '?';
  }
  return pattern;
}

// The file stays open until the linker exits, and leaves nothing behind.
bool point_at_memory_file(const char* variable, const std::string& contents) {
  const int file = memfd_create("adarare-list", MFD_CLOEXEC);
  const std::string path = "/proc/self/fd/" + std::to_string(file);
  return file >= 0 &&
         write(file, contents.data(), contents.size()) == static_cast<ssize_t>(contents.size()) &&
         setenv(variable, path.c_str(), 1) == 0;
}

}  // namespace

InstrumentList::InstrumentList(int afl_version)
    : matches_whole_names_(afl_version >= kAflMatchesWholeNames) {
  for (const ListVariable& variable : kListVariables) {
    const char* path = std::getenv(variable.name);
    if (path == nullptr) continue;
    variable_ = variable.name;
    denies_ = variable.denies;
    std::ifstream file(path);
    std::string contents;
    for (std::string line; std::getline(file, line);) {
      add_line(line);
      contents += line + '\n';
    }
    // A pipe can be read only once, and AFL++ has yet to.
    if (!contents.empty() && !llvm::sys::fs::is_regular_file(path)) {
      point_at_memory_file(variable_, contents);
    }
    return;
  }
}

void InstrumentList::add_line(std::string line) {
  std::erase_if(line, llvm::isSpace);
  llvm::StringRef entry = llvm::StringRef(line).split('#').first;
  bool is_file = entry.find_first_of("/.") != llvm::StringRef::npos;
  if (entry.consume_front("fun:") || entry.consume_front("function:")) {
    is_file = false;
  } else if (entry.consume_front("src:") || entry.consume_front("source:")) {
    is_file = true;
  }
  if (!entry.empty()) (is_file ? files_ : functions_).push_back(entry.str());
}

bool InstrumentList::lists_name(llvm::StringRef symbol) const {
  const std::string name = symbol.str();
  if (!matches_whole_names_ || functions_.empty()) return any_matches(functions_, name);
  const std::string readable = llvm::demangle(name);
  return llvm::any_of(functions_, [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0 ||
           fnmatch(pattern.c_str(), readable.c_str(), 0) == 0;
  });
}

bool InstrumentList::admits(const llvm::Function& function) const {
  if (functions_.empty() && files_.empty()) return true;
  const bool listed =
      lists_name(function.getName()) || any_matches(files_, listed_file_of(function));
  return listed != denies_;
}

bool InstrumentList::allows_code_in(const llvm::Function& function) const {
  if (denies_) return false;
  llvm::SmallPtrSet<const llvm::DISubprogram*, 16> seen;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    for (const llvm::DILocation* place = instruction.getDebugLoc(); place != nullptr;
         place = place->getInlinedAt()) {
      const llvm::DISubprogram* source = place->getScope()->getSubprogram();
      if (!seen.insert(source).second) continue;
      const llvm::StringRef mangled = source->getLinkageName();
      if (lists_name(mangled.empty() ? source->getName() : mangled) ||
          any_matches(files_, source->getFilename().str())) {
        return true;
      }
    }
  }
  return false;
}

bool InstrumentList::extend_to(llvm::ArrayRef<llvm::Function*> functions,
                               llvm::StringRef mark) const {
  if (llvm::all_of(functions, [&](const llvm::Function* each) { return admits(*each); })) {
    return true;
  }

  std::string list;
  for (const std::string& pattern : files_) list += "src:" + pattern + "\n";
  if (denies_) {
    // Spelling out the denied names lets go of those that a wildcard caught by our naming.
    for (const llvm::Function& function : *functions.front()->getParent()) {
      if (function.isDeclaration() || function.getName().contains(mark) ||
          !lists_name(function.getName())) {
        continue;
      }
      list += "fun:" + as_pattern(function.getName()) + "\n";
    }
  } else {
    for (const std::string& pattern : functions_) list += "fun:" + pattern + "\n";
    list += "fun:*" + mark.str() + "*\n";
  }
  return point_at_memory_file(variable_, list);
}

}  // namespace adarare::cloning
