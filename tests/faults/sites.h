/* Chooses where a fault is worth injecting, so that a loop of a thousand turns is not tried a thousand
 * times. With FARFELL_EVERY_FAULT in the environment, everywhere is. */
#ifndef TESTS_FAULTS_SITES_H
#define TESTS_FAULTS_SITES_H

#include <stdbool.h>

/* Call it before the first question. */
void forget_sites(void);

/* True the first time that it is called through a chain of calls, and one later time. Allocates
 * nothing. */
bool is_site_due(void);

#endif
