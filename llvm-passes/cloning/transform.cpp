#include <llvm/Transforms/Utils/Cloning.h>

#include "llvm-passes/cloning/origin.h"
#include "llvm-passes/cloning/plan.h"

namespace adarare::cloning {
namespace {

// Only calls change, so every use of the function's address still means the original.
void redirect(llvm::CallBase& call, llvm::Function& clone) {
  call.setCalledOperand(
      llvm::ConstantExpr::getPointerCast(&clone, call.getCalledOperand()->getType()));
}

// A clone is private to the module and is only ever called directly, so it sheds all that concerns
// linking and the checks on indirect calls.
void make_private(llvm::Function& clone) {
  clone.setVisibility(llvm::GlobalValue::DefaultVisibility);
  clone.setLinkage(llvm::GlobalValue::InternalLinkage);
  clone.setComdat(nullptr);
  clone.setPrologueData(nullptr);
  clone.eraseMetadata(llvm::LLVMContext::MD_type);
}

class Copier {
 public:
  Copier(const CallGraph& graph, const std::vector<Score>& scores)
      : graph_(graph), scores_(scores) {}

  void make(const Copy& copy) {
    const Site& site = graph_.sites[copy.site];
    const Group& group = graph_.groups[site.to];
    const bool in_original = copy.parent == kInOriginal;
    Made made;
    made.chain =
        extend_chain(site.call->getContext(), in_original ? nullptr : made_[copy.parent].chain,
                     describe_site(*site.call, *site.callee, scores_[copy.site].priority));

    llvm::DenseMap<const llvm::Function*, llvm::Function*> clone_of;
    made.calls.reserve(group.sites.size());
    for (llvm::Function* original : group.functions) {
      llvm::ValueToValueMapTy counterparts;
      clone_of[original] = clone(*original, counterparts, made.chain);
      // Both lists are in module order, so this function's sites come next.
      while (made.calls.size() < group.sites.size()) {
        const llvm::CallBase* call = graph_.sites[group.sites[made.calls.size()]].call;
        if (call->getFunction() != original) break;
        made.calls.push_back(llvm::cast<llvm::CallBase>(counterparts[call]));
      }
    }
    for (const auto& [index, call] : llvm::zip(group.sites, made.calls)) {
      const Site& inner = graph_.sites[index];
      if (inner.is_recursive()) redirect(*call, *clone_of[inner.callee]);
    }

    redirections_.emplace_back(in_original ? site.call : call_in_parent(copy),
                               clone_of[site.callee]);
    made_.push_back(std::move(made));
  }

  // Sites are redirected last, so that every clone is a copy of an untouched original.
  std::vector<llvm::Function*> finish() && {
    for (const auto& [call, target] : redirections_) redirect(*call, *target);
    return std::move(clones_);
  }

 private:
  struct Made {
    llvm::MDNode* chain = nullptr;
    std::vector<llvm::CallBase*> calls;  // one for each of the group's sites
  };

  llvm::Function* clone(llvm::Function& original, llvm::ValueToValueMapTy& counterparts,
                        llvm::MDNode* chain) {
    llvm::Function* clone = llvm::CloneFunction(&original, counterparts);
    clone->setName(original.getName() + kCloneInfix + llvm::Twine(++clone_counts_[&original]));
    make_private(*clone);
    record_origin(*clone, chain);
    clones_.push_back(clone);
    return clone;
  }

  llvm::CallBase* call_in_parent(const Copy& copy) const {
    const std::vector<uint32_t>& sites = graph_.groups[graph_.sites[copy.site].from].sites;
    return made_[copy.parent].calls[llvm::lower_bound(sites, copy.site) - sites.begin()];
  }

  const CallGraph& graph_;
  const std::vector<Score>& scores_;
  std::vector<Made> made_;
  std::vector<std::pair<llvm::CallBase*, llvm::Function*>> redirections_;
  std::vector<llvm::Function*> clones_;
  llvm::DenseMap<const llvm::Function*, unsigned> clone_counts_;
};

}  // namespace

std::vector<llvm::Function*> apply_plan(const CallGraph& graph, const std::vector<Score>& scores,
                                        const Plan& plan) {
  Copier copier(graph, scores);
  for (const Copy& copy : plan.copies) copier.make(copy);
  return std::move(copier).finish();
}

}  // namespace adarare::cloning
