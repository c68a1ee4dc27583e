/* Only the real cmocka needs this header, and WASI has none. */
