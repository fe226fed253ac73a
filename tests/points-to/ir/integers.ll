define i32 @main() {
  %start = ptrtoint i8* @a to i64
  %end = ptrtoint i8* @b to i64
  %distance = sub i64 %end, %start
  %as_pointer = inttoptr i64 %distance to i8*
  call void @probe(i32 LINE, i8* %as_pointer)  ; =>
  %checked = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %start, i64 8)
  %sum = extractvalue { i64, i1 } %checked, 0
  %from_null = getelementptr i8, i8* null, i64 %sum
  call void @probe(i32 LINE, i8* %from_null)  ; => a
  %wide = zext i64 %end to i128
  %high = shl i128 %wide, 64
  %back = lshr i128 %high, 64
  %narrow = trunc i128 %back to i64
  %unpacked = inttoptr i64 %narrow to i8*
  call void @probe(i32 LINE, i8* %unpacked)  ; => b
  ret i32 0
}
declare { i64, i1 } @llvm.sadd.with.overflow.i64(i64, i64)
