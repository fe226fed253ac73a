@other_name = internal alias i8, i8* @a
@chosen = internal ifunc i8* (), i8* ()* ()* @resolve
define internal i8* @fast() {
  ret i8* @b
}
define internal i8* ()* @resolve() {
  ret i8* ()* @fast
}
define i32 @main() {
  call void @probe(i32 LINE, i8* @other_name)  ; => a
  %result = call i8* @chosen()
  call void @probe(i32 LINE, i8* %result)  ; => b
  ret i32 0
}
