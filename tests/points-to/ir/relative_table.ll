@table = private constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (i8* @a to i64), i64 ptrtoint ([2 x i32]* @table to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (i8* @b to i64), i64 ptrtoint ([2 x i32]* @table to i64)) to i32)]
define i32 @main(i32 %offset) {
  %item = call i8* @llvm.load.relative.i32(i8* bitcast ([2 x i32]* @table to i8*), i32 %offset)
  call void @probe(i32 LINE, i8* %item)  ; => a b
  ret i32 0
}
declare i8* @llvm.load.relative.i32(i8*, i32)
