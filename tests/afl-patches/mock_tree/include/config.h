/* This tree is not AFL++, and is never compiled. It holds the identifiers that the rules anchor on,
 * beside near misses that they must leave alone. */
#define VERSION "++4.35c"
