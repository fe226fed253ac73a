; The vectoriser stores two fields at once.
define i32 @main() {
  %pair = alloca [2 x i8*]
  %low = insertelement <2 x i8*> undef, i8* @a, i32 0
  %both = insertelement <2 x i8*> %low, i8* @b, i32 1
  %swapped = shufflevector <2 x i8*> %both, <2 x i8*> undef, <2 x i32> <i32 1, i32 0>
  %wide = bitcast [2 x i8*]* %pair to <2 x i8*>*
  store <2 x i8*> %swapped, <2 x i8*>* %wide
  %field = getelementptr [2 x i8*], [2 x i8*]* %pair, i64 0, i64 1
  %second = load i8*, i8** %field
  call void @probe(i32 LINE, i8* %second)  ; => a
  %index = call i32 @rand()
  %any = extractelement <2 x i8*> %both, i32 %index
  call void @probe(i32 LINE, i8* %any)  ; => a b
  ret i32 0
}
declare i32 @rand()
