@slot = internal global i8* null
define internal void @handle(i32 %signal) {
  store i8* @b, i8** @slot
  ret void
}
define i32 @main() {
  call void @signal(i32 2, void (i32)* @handle)
  store i8* @a, i8** @slot
  %seen = load i8*, i8** @slot
  call void @probe(i32 LINE, i8* %seen)  ; => a b
  ret i32 0
}
declare void @signal(i32, void (i32)*)
