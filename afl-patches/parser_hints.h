/* For Coccinelle alone. It skips a function whose return type it does not know when an attribute
 * follows that type. */
#define fsrv_run_result_t int
