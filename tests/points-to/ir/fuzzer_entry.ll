; Each run starts with what the last one left.
@kept = internal global i8* null
define i32 @LLVMFuzzerTestOneInput(i8* %data, i64 %size) {
  %before = load i8*, i8** @kept
  call void @probe(i32 LINE, i8* %before)  ; => a arguments
  store i8* @a, i8** @kept
  %after = load i8*, i8** @kept
  call void @probe(i32 LINE, i8* %after)  ; => a arguments, flow a
  store i8* %data, i8** @kept
  ret i32 0
}
