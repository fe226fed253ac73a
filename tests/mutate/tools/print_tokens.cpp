// Usage: print_tokens FILE[@LEVEL]. Prints each token that AdaRare loads, in hexadecimal.
#include <cstdio>

#include "libadarare/mutate/dictionary_file.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  adarare::mutate::Dictionary tokens;
  adarare::mutate::load_dictionary(argv[1], tokens);
  for (size_t i = 0; i < tokens.size(); ++i) {
    for (const unsigned char byte : tokens[i]) std::printf("%02x", byte);
    std::printf("\n");
  }
}
