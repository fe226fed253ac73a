; Only there may a value be defined by itself.
define i32 @main() {
  br label %end
dead:
  %endless = getelementptr i8, i8* %endless, i64 1
  call void @probe(i32 LINE, i8* %endless)  ; =>
  br label %end
end:
  %merged = phi i8* [@a, %0], [%endless, %dead]
  call void @probe(i32 LINE, i8* %merged)  ; => a
  ret i32 0
}
