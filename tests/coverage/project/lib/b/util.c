static int helper(int value) { return value + 1; }
int second_util(int value) { return value; }
int third_util(int value) { return helper(value); }
