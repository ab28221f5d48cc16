/* aclInit, its configuration file, and aclFinalize. */
#include "runtime/init.h"

#include <errno.h>
#include <string.h>

#include "os/hash.h"
#include "os/process.h"
#include "os/size.h"
#include "runtime/json.h"
#include "runtime/settings.h"
#include "runtime/state.h"

enum { MAX_CONFIG_BYTES = 10 << 20 };

typedef struct configuration {
    bool shared_messages, has_default_device;
    int default_device;
} configuration;

static struct {
    uint64_t count, fingerprint;
    bool finalized, has_fingerprint;
    configuration config;
} init;

int art_default_device(void)
{
    return init.config.has_default_device ? init.config.default_device : -1;
}

void art_init_reset(void)
{
    memset(&init, 0, sizeof init);
}

/* A switch is the string "0" or "1". */
static aclError read_switch(const char *object, const char *key, bool *on)
{
    const char *value = art_json_member(object, key);
    char text[2];
    if (!value) return ACL_SUCCESS;
    if (!art_json_string(value, text, sizeof text) || (*text != '0' && *text != '1'))
        return art_fail(ACL_ERROR_INVALID_PARAM,
                        "%s in the configuration must be the string \"0\" or \"1\"", key);
    *on = *text == '1';
    return ACL_SUCCESS;
}

static aclError check_size(const char *object, const char *key, bool positive_integer)
{
    const char *value = art_json_member(object, key);
    if (!value) return ACL_SUCCESS;
    uint64_t number;
    const bool valid = positive_integer ? art_parse_number(&value, &number) && number &&
                                              *value != '.' && *value != 'e' && *value != 'E'
                                        : *value == '-' || (*value >= '0' && *value <= '9');
    return valid
               ? ACL_SUCCESS
               : art_fail(ACL_ERROR_FAILURE, "%s in the configuration must be a %s, without quotes",
                          key, positive_integer ? "positive integer" : "number");
}

static aclError read_default_device(const char *root, configuration *config)
{
    const char *value = art_json_member(art_json_member(root, "defaultDevice"), "default_device");
    if (!value) return ACL_SUCCESS;
    char text[16];
    const char *rest = text;
    uint64_t id;
    if (!art_json_string(value, text, sizeof text) || !art_parse_number(&rest, &id) || *rest ||
        id > INT32_MAX || (text[0] == '0' && text[1]))
        return art_fail(ACL_ERROR_FAILURE, "default_device in the configuration must be a decimal "
                                           "string such as \"0\", with no sign or leading zero");
    config->has_default_device = true;
    config->default_device = (int)id;
    return ACL_SUCCESS;
}

static aclError parse(const art_text *text, configuration *config)
{
    const char *root = text->chars;
    size_t offset;
    const char *mistake = art_json_check(root, text->length, &offset);
    if (mistake) {
        size_t line = 1;
        for (size_t i = 0; i < offset; i++) line += root[i] == '\n';
        return art_fail(ACL_ERROR_PARSE_FILE, "the configuration is not valid JSON at line %zu: %s",
                        line, mistake);
    }
    ART_TRY(read_switch(root, "err_msg_mode", &config->shared_messages));
    static const char *const stack_sizes[] = {"aicore_stack_size", "simt_stack_size",
                                              "simt_divergence_stack_size"};
    for (size_t i = 0; i < ART_COUNT(stack_sizes); i++)
        ART_TRY(check_size(art_json_member(root, "StackSize"), stack_sizes[i], false));
    ART_TRY(read_default_device(root, config));
    ART_TRY(check_size(root, "simd_printf_fifo_size_per_core", true));
    ART_TRY(check_size(root, "simt_printf_fifo_size", true));
    bool unused;
    return read_switch(art_json_member(root, "acl_graph"), "event_mode", &unused);
}

static aclError configure(const char *path, art_text *text)
{
    const art_read_result result =
        path && *path ? art_read_file(path, MAX_CONFIG_BYTES, text) : ART_FILE_READ;
    if (result == ART_FILE_UNREADABLE)
        return art_fail(ACL_ERROR_INVALID_FILE, "configPath='%s' cannot be read: %s", path,
                        strerror(errno));
    const uint64_t fingerprint = art_hash(art_text_chars(text), text->length);
    if (init.has_fingerprint && fingerprint != init.fingerprint)
        return art_fail(ACL_ERROR_INVALID_PARAM,
                        "configPath='%s' differs from this process's first configuration, and "
                        "every aclInit must use the same text",
                        path ? path : "");
    if (result != ART_FILE_READ)
        return art_fail(ACL_ERROR_INVALID_FILE,
                        "configPath='%s' is not a regular file of at most 10 MiB", path);
    configuration config = {0};
    const aclError status = text->length ? parse(text, &config) : ACL_SUCCESS;
    if (status) return art_fail(status, "that is in configPath='%s'", path);
    art_messages_share(config.shared_messages);
    init.config = config;
    init.fingerprint = fingerprint;
    init.has_fingerprint = true;
    init.finalized = false;
    init.count = 1;
    return ACL_SUCCESS;
}

aclError aclInit(const char *configPath)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    if (init.count) {
        init.count++;
        return art_fail(
            ACL_ERROR_REPEAT_INITIALIZE,
            "the process is already initialised; this call was counted, and nothing else changed");
    }
    art_text text = {0};
    const aclError status = configure(configPath, &text);
    art_text_free(&text);
    return status;
}

static void finalize(void)
{
    init.count = 0;
    init.finalized = true;
    init.config.has_default_device = false;
}

aclError aclFinalize(void)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    if (init.finalized)
        return art_fail(ACL_ERROR_REPEAT_FINALIZE, "the process is already finalized");
    finalize();
    return ACL_SUCCESS;
}

aclError aclFinalizeReference(uint64_t *refCount)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    if (refCount) *refCount = init.count - (init.count != 0);
    if (!init.count) return art_fail(ACL_ERROR_REPEAT_FINALIZE, "no aclInit is left to undo");
    if (--init.count == 0) finalize();
    return ACL_SUCCESS;
}
