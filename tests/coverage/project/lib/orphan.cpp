namespace shapes {

int area(int width, int height) {
  if (width < 0) return 0;
  if (height < 0) return 0;
  const int product = width * height;
  return product;
}

}  // namespace shapes
