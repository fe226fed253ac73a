#include <llvm/IR/Instructions.h>
#include <llvm/Support/MD5.h>

#include "llvm-passes/comparisons/site.h"
#include "llvm-passes/embed_section.h"

namespace adarare::comparisons {
namespace {

void append_cases(std::string& bytes, const Site& site) {
  std::vector<uint64_t> cases;
  for (const auto& branch : llvm::cast<llvm::SwitchInst>(site.instruction)->cases()) {
    cases.push_back(branch.getCaseValue()->getValue().zextOrTrunc(site.bits).getZExtValue());
  }
  llvm::sort(cases);
  append_little_endian(bytes, cases.size());
  for (const uint64_t value : cases) append_little_endian(bytes, value, site.width());
}

// All the probes of one table, such as those in clones, share its entries.
class EntryNumbers {
 public:
  void append(std::string& bytes, const Site& site) {
    const uint64_t entries = llvm::cast<llvm::ConstantInt>(site.right)->getZExtValue();
    const auto [table, is_new] = firsts_.try_emplace({site.object, site.stride}, count_);
    if (is_new) count_ += entries;
    append_little_endian(bytes, table->second);
    append_little_endian(bytes, entries);
  }

 private:
  llvm::DenseMap<std::pair<const llvm::Value*, uint64_t>, uint32_t> firsts_;
  uint32_t count_ = 0;
};

std::string encode_sites(llvm::ArrayRef<Site> sites) {
  std::string bytes;
  EntryNumbers entries;
  append_little_endian(bytes,
                       binary::comparison_segment_size(sites.size() + binary::kMostLibrarySites));
  append_little_endian(bytes, sites.size());
  for (const Site& site : sites) {
    bytes += static_cast<char>(site.kind);
    bytes += static_cast<char>(site.width());
    bytes += static_cast<char>((site.is_signed ? binary::kComparisonIsSigned : 0) |
                               (site.is_real() ? binary::kComparisonIsReal : 0) |
                               (site.right_is_constant ? binary::kComparisonHasConstant : 0) |
                               static_cast<uint32_t>(site.role) << binary::kComparisonRoleShift);
    if (site.role == binary::SiteRole::kTable) entries.append(bytes, site);
    if (site.kind == binary::ComparisonKind::kSwitch) append_cases(bytes, site);
  }
  return bytes;
}

// What tells apart two programs with the same table, such as builds with and without a sanitizer.
std::string outline(const llvm::Module& module, llvm::ArrayRef<Site> sites) {
  std::string bytes;
  for (const llvm::Function& function : module) {
    bytes += function.getName();
    append_little_endian(bytes, function.getInstructionCount());
  }
  for (const Site& site : sites) {
    if (const auto* constant = llvm::dyn_cast_or_null<llvm::ConstantInt>(site.right)) {
      append_little_endian(bytes, constant->getLimitedValue(), 8);
    }
  }
  return bytes;
}

}  // namespace

uint64_t embed_table(llvm::Module& module, llvm::ArrayRef<Site> sites) {
  const std::string body = encode_sites(sites);
  const uint64_t key = llvm::MD5Hash(body + outline(module, sites));
  std::string head(binary::kComparisonMagic);
  append_little_endian(head, binary::kComparisonFormat);
  append_little_endian(head, key, 8);
  embed_section(module, binary::kComparisonSection, head + body);
  return key;
}

}  // namespace adarare::comparisons
