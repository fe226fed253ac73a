#include "llvm-passes/program-map/line_table.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Path.h>

#include "libadarare/binary/line_format.h"
#include "llvm-passes/comparisons/site.h"
#include "llvm-passes/program-map/record.h"

namespace adarare::program_map {
namespace {

template <typename Items>
void sort_without_repeats(Items& items) {
  llvm::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

// Such as __clang_call_terminate and asan.module_ctor, which have no source.
bool is_made_by_compiler(const llvm::Function& function) {
  const llvm::StringRef name = function.getName();
  return name.take_front(2) == "__" || name.contains('.');
}

class LineEncoder {
 public:
  LineEncoder(llvm::Module& module, const CounterFinder& counters)
      : counters_(counters), site_mark_(module.getContext().getMDKindID("adarare.comparison")) {
    for (const llvm::Function& function : module) {
      for (const llvm::BasicBlock& block : function) numbers_.try_emplace(&block, numbers_.size());
      if (function.empty() || !function.hasAddressTaken()) continue;
      taken_[function.getFunctionType()].push_back(numbers_[&function.getEntryBlock()]);
    }
    // A file is listed even if all that it holds is data, or was optimised away.
    for (const llvm::DICompileUnit* unit : module.debug_compile_units()) {
      index_of(unit->getFile());
      for (const auto* global : unit->getGlobalVariables()) {
        index_of(global->getVariable()->getFile());
      }
    }
    const llvm::Function* loader = module.getFunction("dlopen");
    if (loader != nullptr && !loader->use_empty()) flags_ |= binary::kProgramLoadsLibraries;

    for (llvm::Function& function : module) {
      if (!function.empty()) put_function(function);
    }
    // One more block for each type of function stands for the calls through a pointer of that type.
    for (const auto& [type, entries] : taken_) put_block({.calls = entries}, 0, {});
  }

  bool has_lines() const { return last_line_.second != 0; }

  std::string body() const {
    std::string body;
    append_varint(body, flags_);
    files_.append_to(body);
    blocks_.append_to(body);
    return body;
  }

 private:
  using Line = std::pair<uint32_t, uint32_t>;  // a file's index, and a number
  using Numbers = llvm::SmallVector<uint32_t, 4>;

  struct Contents {
    uint32_t id = 0;
    uint32_t comparisons = 0;
    llvm::SmallVector<Line, 8> lines;
    Numbers calls;
  };

  uint32_t index_of(const llvm::DIFile* file) {
    const auto [known, is_new_node] = file_indices_.try_emplace(file);
    if (!is_new_node) return known->second;
    llvm::SmallString<128> path;
    if (file != nullptr) {
      if (!llvm::sys::path::is_absolute(file->getFilename())) path = file->getDirectory();
      llvm::sys::path::append(path, file->getFilename());
      llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
    }
    const auto [entry, is_new_path] = path_indices_.try_emplace(path, files_.rows);
    if (is_new_path) {
      ++files_.rows;
      files_.put(path.size());
      files_.bytes += path.str();
    }
    return known->second = entry->second;
  }

  // To take a function's address counts as calling it, since a library may call it back.
  void add_calls(const llvm::Instruction& instruction, Numbers& calls) const {
    for (const llvm::Value* operand : instruction.operand_values()) {
      if (!llvm::isa<llvm::Constant>(operand)) continue;
      const auto* named = llvm::dyn_cast<llvm::Function>(operand->stripPointerCastsAndAliases());
      if (named != nullptr && !named->empty()) calls.push_back(numbers_.lookup(&named->front()));
    }
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr || !call->isIndirectCall()) return;
    const auto type = taken_.find(call->getFunctionType());
    if (type != taken_.end()) calls.push_back(numbers_.size() + (type - taken_.begin()));
  }

  // Inlined code belongs to the line of each call that brought it here, as well as to its own.
  Contents read_block(llvm::BasicBlock& block) {
    Contents contents;
    for (llvm::Instruction& instruction : block) {
      if (llvm::isa<llvm::DbgInfoIntrinsic, llvm::PHINode>(instruction)) continue;
      const std::optional<Counter> counter = counters_.counter_at(instruction);
      if (counter && counter->kind == Counter::Kind::kBlock && contents.id == 0) {
        contents.id = counter->ids.front();
      }
      if (instruction.hasMetadata(site_mark_) && comparisons::as_site(instruction)) {
        ++contents.comparisons;
      }
      add_calls(instruction, contents.calls);
      if (instruction.isLifetimeStartOrEnd()) continue;
      for (const llvm::DILocation* place = instruction.getDebugLoc(); place != nullptr;
           place = place->getInlinedAt()) {
        if (place->getLine() == 0) continue;
        contents.lines.emplace_back(index_of(place->getFile()), place->getLine());
      }
    }
    sort_without_repeats(contents.lines);
    sort_without_repeats(contents.calls);
    return contents;
  }

  // AFL++ gives no id to a block that dominates its successors or post-dominates its predecessors.
  // The flags say which it is, so that a reader can tell from them that it ran.
  void put_function(llvm::Function& function) {
    const llvm::DominatorTree dominators(function);
    const llvm::PostDominatorTree post_dominators(function);
    for (llvm::BasicBlock& block : function) {
      const auto comes_after = [&](const auto* next) { return dominators.dominates(&block, next); };
      const auto leads_here = [&](const auto* previous) {
        return post_dominators.dominates(&block, previous);
      };
      const Contents contents = read_block(block);
      uint32_t flags = 0;
      if (contents.id == 0) {
        if (llvm::all_of(llvm::successors(&block), comes_after))
          flags |= binary::kBlockDominatesNext;
        if (llvm::all_of(llvm::predecessors(&block), leads_here))
          flags |= binary::kBlockFollowsPrevious;
      } else if (function.getSubprogram() == nullptr && !is_made_by_compiler(function)) {
        flags_ |= binary::kSomeCodeHasNoLines;
      }
      Numbers next;
      for (const auto* successor : llvm::successors(&block)) next.push_back(numbers_[successor]);
      sort_without_repeats(next);
      put_block(contents, flags, next);
    }
  }

  void put_links(const Numbers& targets) {
    blocks_.put(targets.size());
    for (const uint32_t target : targets) blocks_.put(binary::to_step(blocks_.rows, target));
  }

  void put_block(const Contents& contents, uint32_t flags, const Numbers& next) {
    blocks_.put(flags | (contents.id != 0 ? binary::kBlockHasId : 0) |
                (contents.comparisons != 0 ? binary::kBlockCompares : 0) |
                (contents.calls.empty() ? 0 : binary::kBlockCalls));
    if (contents.id != 0)
      blocks_.put(binary::to_step(std::exchange(last_id_, contents.id), contents.id));
    if (contents.comparisons != 0) blocks_.put(contents.comparisons);
    if (!contents.calls.empty()) put_links(contents.calls);
    put_links(next);
    blocks_.put(contents.lines.size());
    for (const Line& line : contents.lines) {
      const bool changes_file = line.first != last_line_.first;
      blocks_.put(2 * binary::to_step(last_line_.second, line.second) + (changes_file ? 1 : 0));
      if (changes_file) blocks_.put(line.first);
      last_line_ = line;
    }
    ++blocks_.rows;
  }

  const CounterFinder& counters_;
  const unsigned site_mark_;  // which comparisons::mark_sites() leaves on each that gets a number
  llvm::DenseMap<const llvm::BasicBlock*, uint32_t> numbers_;
  llvm::MapVector<const llvm::FunctionType*, Numbers> taken_;  // functions' first blocks
  llvm::DenseMap<const llvm::DIFile*, uint32_t> file_indices_;
  llvm::StringMap<uint32_t> path_indices_;
  uint32_t flags_ = 0;
  uint32_t last_id_ = 0;
  Line last_line_;
  Table files_;
  Table blocks_;
};

}  // namespace

void embed_line_table(llvm::Module& module, const CounterFinder& counters) {
  if (module.debug_compile_units().empty()) return;
  const LineEncoder encoder(module, counters);
  if (!encoder.has_lines()) return;
  embed_section(module, binary::kLineSection,
                with_header(binary::kLineMagic, binary::kLineFormat, encoder.body()));
}

}  // namespace adarare::program_map
