#include "tools/aim/impact.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "libadarare/binary/elf_section.h"
#include "libadarare/exec/sanitized_builds.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"

namespace adarare::aim {
namespace {

using binary::LineTable;
using Spots = std::span<const LineTable::Spot>;

bool is_systems(const std::filesystem::path& file) {
  const std::string path = file.lexically_normal();
  return path.starts_with("/lib/") || path.starts_with("/lib64/") || path.starts_with("/usr/lib") ||
         path.starts_with("/usr/include/");
}

// Looks for the change in one program or shared library.
class Assessor {
 public:
  Assessor(std::filesystem::path binary, const LineTable& table, Sources& sources)
      : binary_(std::move(binary)), table_(table), sources_(sources) {}

  Impact assess(const std::vector<Subject>& subjects) && {
    for (size_t index = 0; index < subjects.size(); ++index) assess(subjects[index], index);
    return std::move(impact_);
  }

 private:
  struct User {
    uint32_t file = 0;
    const Definition* definition = nullptr;
    uint32_t line = 0;
    bool is_call = false;
  };

  void doubt(const Subject& subject, std::string_view cause) {
    if (!impact_.doubt.empty()) return;
    impact_.doubt = fmt::format("{} {}", printable(subject.file.path.native()), cause);
  }

  void assess(const Subject& subject, size_t index) {
    const FileKind kind = kind_of(subject.file.path);
    const std::vector<uint32_t> files = sources_.match(subject.file.path, table_);
    if (subject.file.is_deleted) return doubt(subject, "was deleted");
    if (subject.is_stale) doubt(subject, "is not as the patch leaves it");
    if (kind == FileKind::kOther) doubt(subject, "may bear on the build");
    if (const char* cause =
            files.empty() && kind == FileKind::kOther ? nullptr : blind_spot(subject, files)) {
      doubt(subject, cause);
      impact_.hidden.push_back(index);
    }
    if (files.empty() &&
        (kind == FileKind::kOther || (kind == FileKind::kUnit && !is_included(subject))))
      return;
    if (subject.file.edits.empty()) doubt(subject, "has changed, but the diff does not say where");
    for (size_t line = 0; line < subject.lines.size(); ++line) {
      Impact::Code code = {index, line};
      for (const uint32_t file : files) aim_at(subject.lines[line], file, code);
      if (code.blocks.empty()) {
        weigh_line_without_code(subject, subject.lines[line], files);
      } else {
        impact_.code.push_back(std::move(code));
      }
    }
  }

  // Why the file could have code here that the table does not show, or null.
  const char* blind_spot(const Subject& subject, const std::vector<uint32_t>& files) {
    if (!files.empty() && kind_of(subject.file.path) == FileKind::kUnit) return nullptr;
    if (table_.has_code_without_lines()) return "may be in the part that was compiled without -g";
    if (table_.loads_libraries()) return "may be in a library that it loads with dlopen";
    if (kind_of(subject.file.path) != FileKind::kUnit) return nullptr;
    // The symbol table names the source of each object, even of one that another compiler made.
    const std::string name = subject.file.path.filename();
    const auto is_namesake = [&](const std::string& file) { return file.ends_with('/' + name); };
    if (!symbols_) symbols_ = binary::read_elf_section(binary_, ".strtab").value_or("");
    if (symbols_->empty()) return "may be in it, which cannot be told once it is stripped";
    const bool is_named = symbols_->find('\0' + name + '\0') != std::string::npos ||
                          symbols_->find('/' + name + '\0') != std::string::npos;
    if (is_named && std::ranges::none_of(table_.files(), is_namesake)) {
      return "is in it, but was not compiled by adarare-clang-lto with -g";
    }
    return is_called(subject) ? "is called by it, but has no lines there" : nullptr;
  }

  void aim_at_line(uint32_t file, uint32_t line) {
    impact_.aims.push_back({table_.files()[file], line, line});
  }

  // For a line without code, and for a removal, the next line with code in the function stands in,
  // or else the last. That is what runs unguarded once a check is gone.
  void aim_at(const ChangedLine& line, uint32_t file, Impact::Code& code) {
    constexpr uint32_t kReachWithoutOutline = 8;
    Spots spots = line.is_removal ? Spots() : table_.spots(file, line.number, line.number);
    const bool has_code = !spots.empty();
    const Definition* around = line.definition;
    if (!has_code) {
      const bool has_outline = sources_.read(table_.files()[file]) != nullptr;
      if (around != nullptr ? around->kind != Definition::Kind::kFunction : has_outline) return;
      const uint32_t reach = std::min(line.number, kReachWithoutOutline);
      const Spots later =
          table_.spots(file, line.number, around != nullptr ? around->last : line.number + reach);
      const Spots earlier =
          table_.spots(file, around != nullptr ? around->first : line.number - reach, line.number);
      if (later.empty() && earlier.empty()) return;
      const uint32_t number = later.empty() ? earlier.back().line : later.front().line;
      spots = table_.spots(file, number, number);
    }
    aim_at_line(file, spots.front().line);
    if (!has_code && !line.is_removal) return;
    for (const LineTable::Spot& spot : spots) code.blocks.push_back(spot.block);
  }

  void weigh_line_without_code(const Subject& subject, const ChangedLine& line,
                               const std::vector<uint32_t>& files) {
    const Definition* around = line.definition;
    if (around != nullptr && !weighed_.insert(around).second) return;
    if (around == nullptr || around->kind != Definition::Kind::kFunction) {
      doubt(subject, "has changed outside its functions");
      for (const User& user :
           around != nullptr ? users_of(around->name) : std::span<const User>()) {
        if (!table_.spots(user.file, user.line, user.line).empty())
          aim_at_line(user.file, user.line);
      }
    } else if (std::ranges::any_of(files, [&](uint32_t file) { return has_code(file, *around); })) {
      doubt(subject, "has changed within a function that it has");
    } else if (may_be_folded(*around)) {
      doubt(subject, "has changed within a function that may have been optimised into its callers");
    }
  }

  bool has_code(uint32_t file, const Definition& definition) const {
    return !table_.spots(file, definition.first, definition.last).empty();
  }

  // A function that returns a constant can leave no trace, so to have no code is not proof. It is
  // out of reach only if nothing with code names it, directly or through others that have none.
  bool may_be_folded(const Definition& function) {
    std::set<std::string_view> seen = {function.name};
    for (std::vector<std::string_view> pending = {function.name}; !pending.empty();) {
      const std::string_view name = pending.back();
      pending.pop_back();
      if (name.empty()) return true;
      for (const User& user : users_of(name)) {
        if (user.definition->name == name) continue;
        if (has_code(user.file, *user.definition)) return true;
        if (seen.insert(user.definition->name).second) pending.push_back(user.definition->name);
      }
    }
    return false;
  }

  // Code without lines takes those of its caller once it is inlined. So a unit that is not in the
  // table may be linked all the same, if a line with code names a function that only it defines.
  bool is_called(const Subject& unit) {
    if (unit.source == nullptr) return false;
    return std::ranges::any_of(unit.source->outline.definitions, [&](const Definition& function) {
      if (function.kind != Definition::Kind::kFunction) return false;
      const std::span<const User> users = users_of(function.name);
      const auto defines = [&](const User& user) { return user.definition->name == function.name; };
      return std::ranges::none_of(users, defines) &&
             std::ranges::any_of(users, [&](const User& user) {
               return user.is_call && !table_.spots(user.file, user.line, user.line).empty();
             });
    });
  }

  bool is_included(const Subject& subject) {
    read_sources();
    return includes_.contains(subject.file.path.filename().native());
  }

  std::span<const User> users_of(std::string_view name) {
    read_sources();
    const auto found = users_.find(name);
    return found != users_.end() ? found->second : std::span<const User>();
  }

  void read_sources() {
    if (std::exchange(has_read_sources_, true)) return;
    for (uint32_t file = 0; file < table_.files().size(); ++file) {
      const std::string& path = table_.files()[file];
      const Source* source = is_systems(path) ? nullptr : sources_.read(path);
      if (source == nullptr) continue;
      const Outline& outline = source->outline;
      includes_.insert(outline.includes.begin(), outline.includes.end());
      for (const Outline::Word& word : outline.words) {
        const Definition* definition = outline.definition_at(word.line, word.line);
        // A line with code uses the name even if the outline has missed its function.
        if (definition == nullptr && !table_.spots(file, word.line, word.line).empty()) {
          definition = &unknown_;
        }
        if (definition != nullptr)
          users_[word.text].push_back({file, definition, word.line, word.is_call});
      }
    }
  }

  std::filesystem::path binary_;
  const LineTable& table_;
  Sources& sources_;
  Impact impact_;
  std::set<const Definition*> weighed_;
  std::optional<std::string> symbols_;

  bool has_read_sources_ = false;
  const Definition unknown_;
  std::set<std::string_view> includes_;
  std::unordered_map<std::string_view, std::vector<User>> users_;
};

void hide_all(Impact& impact, const std::vector<Subject>& subjects, std::string cause) {
  impact.doubt = std::move(cause);
  for (size_t index = 0; index < subjects.size(); ++index) impact.hidden.push_back(index);
}

// A library's ids are not the program's, so its code can be neither aimed at nor seen to run.
void add_library(const std::filesystem::path& library, const std::vector<Subject>& subjects,
                 Sources& sources, Impact& impact) {
  const std::string name = printable(library.filename().native());
  const std::optional<LineTable> table = binary::read_line_table(library);
  if (!table) {
    if (!is_systems(library)) hide_all(impact, subjects, name + " has no line table");
    return;
  }
  const Impact inner = Assessor(library, *table, sources).assess(subjects);
  if (!inner.code.empty()) {
    impact.doubt = fmt::format("changed lines are in {}, and a library's cannot be aimed at", name);
  } else if (impact.doubt.empty() && !inner.doubt.empty()) {
    impact.doubt = fmt::format("for {}, {}", name, inner.doubt);
  }
  impact.hidden.insert(impact.hidden.end(), inner.hidden.begin(), inner.hidden.end());
  for (const Impact::Code& code : inner.code) impact.hidden.push_back(code.subject);
}

}  // namespace

Impact find_impact(const Command& target, const std::vector<Subject>& subjects, Sources& sources) {
  const exec::Target described(target, {});
  const std::optional<LineTable> table = binary::read_line_table(described.program);
  Impact impact;
  if (!table) {
    hide_all(impact, subjects,
             "it has no line table, and so cannot be aimed. Build it with this release's "
             "adarare-clang-lto and -g");
    return impact;
  }
  impact = Assessor(described.program, *table, sources).assess(subjects);
  if (!binary::read_elf_section(described.program, ".interp")) return impact;
  for (const auto& [name, library] : exec::shared_libraries(described)) {
    add_library(library, subjects, sources, impact);
  }
  return impact;
}

}  // namespace adarare::aim
