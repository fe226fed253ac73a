target datalayout = "e-p:32:32"
@pair = internal global { i8*, i8* } { i8* @a, i8* @b }
define i32 @main() {
  %address = add i32 ptrtoint ({ i8*, i8* }* @pair to i32), 4
  %field = inttoptr i32 %address to i8**
  %second = load i8*, i8** %field
  call void @probe(i32 LINE, i8* %second)  ; => b
  ret i32 0
}
