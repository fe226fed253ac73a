; A field is the same field by its type and by its offset.
@pair = internal global { i8*, i8* } { i8* @a, i8* @b }
define i32 @main() {
  %bytes = getelementptr i8, i8* bitcast ({ i8*, i8* }* @pair to i8*), i64 8
  %field = bitcast i8* %bytes to i8**
  %second = load i8*, i8** %field
  call void @probe(i32 LINE, i8* %second)  ; => b
  %beyond = getelementptr i8*, i8** %field, i64 1
  %nothing = load i8*, i8** %beyond
  call void @probe(i32 LINE, i8* %nothing)  ; =>
  ret i32 0
}
