; Flow sensitivity removes a target, and with it an argument.
@handler = internal global void (i32, i8*)* @first
define internal void @first(i32 %line, i8* %given) {
  call void @probe(i32 LINE, i8* %given)  ; => a, flow
  ret void
}
define internal void @second(i32 %line, i8* %given) {
  ret void
}
define i32 @main() {
  store void (i32, i8*)* @second, void (i32, i8*)** @handler
  %callee = load void (i32, i8*)*, void (i32, i8*)** @handler
  call void %callee(i32 LINE, i8* @a)  ; => first second, flow second
  ret i32 0
}
