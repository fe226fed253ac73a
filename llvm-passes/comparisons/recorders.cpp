#include "llvm-passes/comparisons/recorders.h"

#include "libadarare/binary/comparison_format.h"
#include "llvm-passes/comparisons/emitter.h"

namespace adarare::comparisons {
namespace {

using binary::BytesRecord;
using binary::ComparisonLog;
using binary::IntegerRecord;

// One of the two lists in a ComparisonLog.
struct LogPart {
  size_t count_offset;
  size_t records_offset;
  size_t record_size;
  size_t capacity;
};

constexpr LogPart kIntegerPart = {offsetof(ComparisonLog, integer_count),
                                  offsetof(ComparisonLog, integers), sizeof(IntegerRecord),
                                  std::tuple_size_v<decltype(ComparisonLog::integers)>};
constexpr LogPart kBytesPart = {offsetof(ComparisonLog, bytes_count),
                                offsetof(ComparisonLog, bytes), sizeof(BytesRecord),
                                std::tuple_size_v<decltype(ComparisonLog::bytes)>};

// With these the code around a site keeps its values in registers.
llvm::CallingConv::ID cheapest_for_caller(const llvm::Module& module) {
  const llvm::Triple target(module.getTargetTriple());
  if (target.getArch() == llvm::Triple::x86_64) return llvm::CallingConv::PreserveAll;
  return target.isAArch64() ? llvm::CallingConv::PreserveMost : llvm::CallingConv::C;
}

// Writes what all recorders share. Between begin() and finish(), `record` is a free slot.
class RecorderWriter {
 public:
  RecorderWriter(Emitter& emit, llvm::GlobalVariable& area, const LogPart& part)
      : emit_(emit), area_(area), part_(part) {}

  llvm::Function* begin(llvm::StringRef name, llvm::ArrayRef<llvm::Type*> parameters) {
    llvm::Function* function = emit_.begin_function(*area_.getParent(), name, parameters);
    function->setCallingConv(cheapest_for_caller(*area_.getParent()));
    function->addFnAttr(llvm::Attribute::Cold);
    function->addFnAttr(llvm::Attribute::NoInline);
    function->addFnAttr(llvm::Attribute::NoImplicitFloat);

    llvm::Value* site = function->getArg(0);
    llvm::Value* armed = emit_.at(emit_.at(&area_, sizeof(ComparisonLog)), widened(site));
    llvm::Value* times = emit_.load(emit_.getInt8Ty(), armed);
    emit_.return_if(emit_.CreateIsNull(times));  // another thread took the last turn
    emit_.store(emit_.CreateSub(times, emit_.getInt8(1)), armed);

    count_ = emit_.load(emit_.getInt32Ty(), emit_.at(&area_, part_.count_offset));
    emit_.return_if(emit_.CreateICmpUGE(count_, emit_.getInt32(part_.capacity)));
    record_ = emit_.at(emit_.at(&area_, part_.records_offset),
                       emit_.CreateMul(widened(count_), emit_.getInt64(part_.record_size)));
    static_assert(offsetof(IntegerRecord, site) == 0 && offsetof(BytesRecord, site) == 0);
    emit_.store(site, record_);
    return function;
  }

  llvm::Value* field(size_t offset) { return emit_.at(record_, offset); }

  // The count comes last, so that a run that is killed leaves no half of a record.
  void finish() {
    emit_.store(emit_.CreateAdd(count_, emit_.getInt32(1)), emit_.at(&area_, part_.count_offset));
    emit_.CreateRetVoid();
  }

 private:
  llvm::Value* widened(llvm::Value* value) { return emit_.CreateZExt(value, emit_.getInt64Ty()); }

  Emitter& emit_;
  llvm::GlobalVariable& area_;
  const LogPart& part_;
  llvm::Value* count_ = nullptr;
  llvm::Value* record_ = nullptr;
};

// How far a recorder may read in either operand.
struct Reach {
  bool of_strings;
  llvm::Value* limit;
  llvm::Value* matching = nullptr;  // the real call reads this many bytes, and the next
};

llvm::Value* count_matching(Emitter& emit, llvm::Value* left, llvm::Value* right,
                            const Reach& reach) {
  llvm::BasicBlock* done = emit.new_block();
  llvm::PHINode* index = emit.begin_loop();
  emit.leave_if(emit.CreateICmpUGE(index, reach.limit), done);
  llvm::Value* byte = emit.load(emit.getInt8Ty(), emit.at(left, index));
  emit.leave_if(emit.CreateICmpNE(byte, emit.load(emit.getInt8Ty(), emit.at(right, index))), done);
  if (reach.of_strings) emit.leave_if(emit.CreateIsNull(byte), done);
  emit.end_loop(index, done);
  return index;
}

// Enters no page that the real call could leave alone.
void copy_operand(Emitter& emit, llvm::Value* source, const Reach& reach, llvm::Value* bytes,
                  llvm::Value* size) {
  emit.store(emit.getInt16(0), size);
  llvm::BasicBlock* done = emit.new_block();
  llvm::PHINode* index = emit.begin_loop();
  emit.leave_if(emit.CreateICmpUGE(index, reach.limit), done);
  llvm::Value* address = emit.at(source, index);
  llvm::Value* starts_page = emit.CreateIsNull(
      emit.CreateAnd(emit.CreatePtrToInt(address, emit.getInt64Ty()), binary::kSmallestPage - 1));
  emit.leave_if(emit.CreateAnd(starts_page, emit.CreateICmpUGT(index, reach.matching)), done);

  llvm::Value* byte = emit.load(emit.getInt8Ty(), address);
  emit.store(byte, emit.at(bytes, index));
  emit.store(emit.CreateTrunc(emit.CreateAdd(index, emit.getInt64(1)), emit.getInt16Ty()), size);
  if (reach.of_strings) emit.leave_if(emit.CreateIsNull(byte), done);
  emit.end_loop(index, done);
}

}  // namespace

llvm::Function* add_integer_recorder(llvm::GlobalVariable& area) {
  Emitter emit(area.getContext());
  RecorderWriter writer(emit, area, kIntegerPart);
  llvm::Function* function = writer.begin(
      "__adarare_record_integers", {emit.getInt32Ty(), emit.getInt64Ty(), emit.getInt64Ty()});
  emit.store(function->getArg(1), writer.field(offsetof(IntegerRecord, left)));
  emit.store(function->getArg(2), writer.field(offsetof(IntegerRecord, right)));
  writer.finish();
  return function;
}

llvm::Function* add_bytes_recorder(llvm::GlobalVariable& area, bool of_strings) {
  Emitter emit(area.getContext());
  RecorderWriter writer(emit, area, kBytesPart);
  llvm::Function* function = writer.begin(
      of_strings ? "__adarare_record_strings" : "__adarare_record_memory",
      {emit.getInt32Ty(), emit.address_type(), emit.address_type(), emit.getInt64Ty()});
  llvm::Value* left = function->getArg(1);
  llvm::Value* right = function->getArg(2);

  Reach reach{of_strings, emit.CreateBinaryIntrinsic(llvm::Intrinsic::umin, function->getArg(3),
                                                     emit.getInt64(binary::kMostComparedBytes))};
  reach.matching = count_matching(emit, left, right, reach);
  llvm::Value* left_bytes = writer.field(offsetof(BytesRecord, left));
  copy_operand(emit, left, reach, left_bytes, writer.field(offsetof(BytesRecord, left_size)));
  llvm::Value* right_bytes = writer.field(offsetof(BytesRecord, right));
  copy_operand(emit, right, reach, right_bytes, writer.field(offsetof(BytesRecord, right_size)));
  writer.finish();
  return function;
}

}  // namespace adarare::comparisons
