; A thunk hands on arguments that it does not name.
define internal void @target(i32 %count, ...) {
  %list = alloca i8*
  %bytes = bitcast i8** %list to i8*
  call void @llvm.va_start(i8* %bytes)
  %first = va_arg i8** %list, i8*
  call void @probe(i32 LINE, i8* %first)  ; => a
  ret void
}
define internal void @thunk(i32 %count, ...) {
  musttail call void (i32, ...) @target(i32 %count, ...)
  ret void
}
define i32 @main() {
  call void (i32, ...) @thunk(i32 1, i8* @a)
  ret i32 0
}
declare void @llvm.va_start(i8*)
