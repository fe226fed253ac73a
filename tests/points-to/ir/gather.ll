@left = internal global i8* @a
@right = internal global i8* @b
define i32 @main() {
  %lanes = call <2 x i8*> @llvm.masked.gather.v2p0i8.v2p0p0i8(
      <2 x i8**> <i8** @left, i8** @right>, i32 8, <2 x i1> <i1 1, i1 0>,
      <2 x i8*> <i8* null, i8* @c>)
  %lane = extractelement <2 x i8*> %lanes, i32 1
  call void @probe(i32 LINE, i8* %lane)  ; => a b c
  ret i32 0
}
declare <2 x i8*> @llvm.masked.gather.v2p0i8.v2p0p0i8(<2 x i8**>, i32, <2 x i1>, <2 x i8*>)
