; rows[n - 1], where n may be the length.
@table = internal global { [2 x i8*], i8* } { [2 x i8*] [i8* @a, i8* @b], i8* @c }
define i32 @main(i64 %n) {
  %end = getelementptr { [2 x i8*], i8* }, { [2 x i8*], i8* }* @table, i64 0, i32 0, i64 %n
  %last = getelementptr i8*, i8** %end, i64 -1
  %item = load i8*, i8** %last
  call void @probe(i32 LINE, i8* %item)  ; => a b
  ret i32 0
}
