; Outside code may pass back whatever it was given, and write to what is exported.
@exported = global i8* @a
@hidden = internal global i8* @b
define i8* @get() {
  ret i8* @c
}
define void @put(i8* %given) {
  call void @probe(i32 LINE, i8* %given)  ; => outside exported a c get put
  store i8* @a, i8** @exported
  %visible = load i8*, i8** @exported
  call void @probe(i32 LINE, i8* %visible)  ; => outside c ...
  %own = load i8*, i8** @hidden
  call void @probe(i32 LINE, i8* %own)  ; => b
  ret void
}
