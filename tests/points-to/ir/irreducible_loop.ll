@slot = internal global i8* @c
define i32 @main(i1 %choice) {
  store i8* @a, i8** @slot
  br i1 %choice, label %left, label %right
left:
  %seen = load i8*, i8** @slot
  call void @probe(i32 LINE, i8* %seen)  ; => a b c, flow a b
  br label %right
right:
  store i8* @b, i8** @slot
  br label %left
}
