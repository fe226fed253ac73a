define i32 @main() {
  %hidden = call i8* asm "", "=r,0"(i8* @a)
  call void @probe(i32 LINE, i8* %hidden)  ; => a
  %moved = call i8* asm "mov $1, $0", "=r,r"(i8* @b)
  call void @probe(i32 LINE, i8* %moved)  ; => b outside
  ret i32 0
}
