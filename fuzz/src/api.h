/* The fuzz target for the C API. */
#include <stddef.h>
#include <stdint.h>

/* Opens the model that every input types with. NULL is the built-in one. */
void fuzz_api_open(const char *model_path);
void fuzz_api_close(void);

/* Returns the line number and the text of the first check that failed, or an empty string. */
const char *fuzz_api(const uint8_t *data, size_t size);
