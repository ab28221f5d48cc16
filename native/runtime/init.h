/* What aclInit configures. */
#ifndef ART_RUNTIME_INIT_H
#define ART_RUNTIME_INIT_H

/* The device that a thread without a context gets; negative if there is none. */
int art_default_device(void);

void art_init_reset(void);

#endif
