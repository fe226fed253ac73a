define internal { i8*, i32, i8* } @make() {
  %partial = insertvalue { i8*, i32, i8* } { i8* @a, i32 1, i8* null }, i8* @b, 2
  ret { i8*, i32, i8* } %partial
}
define i32 @main() {
  %all = call { i8*, i32, i8* } @make()
  %first = extractvalue { i8*, i32, i8* } %all, 0
  %last = extractvalue { i8*, i32, i8* } %all, 2
  call void @probe(i32 LINE, i8* %first)  ; => a
  call void @probe(i32 LINE, i8* %last)  ; => b
  ret i32 0
}
