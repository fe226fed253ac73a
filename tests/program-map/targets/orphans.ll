; Two clones of a function that has been erased.

define i32 @main() {
  call void @gone.pcs.1()
  call void @gone.pcs.2()
  ret i32 0
}

define void @gone.pcs.1() noinline optnone !adarare.clone !0 {
  ret void
}

define void @gone.pcs.2() noinline optnone !adarare.clone !0 {
  ret void
}

!0 = !{!"main", !"gone", !"", i32 0, double 0.5, null}
