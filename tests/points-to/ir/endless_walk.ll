; The cycle passes through memory, and its step becomes a stride.
@rows = internal global [4 x i8*] [i8* @a, i8* @b, i8* @c, i8* @b]
@cursor = internal global i8** getelementptr ([4 x i8*], [4 x i8*]* @rows, i64 0, i64 0)
define i32 @main() {
  br label %loop
loop:
  %here = load i8**, i8*** @cursor
  %next = getelementptr i8*, i8** %here, i64 2
  store i8** %next, i8*** @cursor
  %item = load i8*, i8** %here
  call void @probe(i32 LINE, i8* %item)  ; => a c
  br label %loop
}
