add_library(adarare_cmin INTERFACE)
