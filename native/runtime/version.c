/* The version of the interface, and those of the toolkit's packages. */
#include <ctype.h>
#include <string.h>

#include "os/process.h"
#include "os/size.h"
#include "runtime/call.h"
#include "runtime/settings.h"

enum { MAX_VERSION_FILE = 1 << 20 };

aclError aclrtGetVersion(int32_t *majorVersion, int32_t *minorVersion, int32_t *patchVersion)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    ART_REQUIRE(majorVersion, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(minorVersion, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(patchVersion, ACL_ERROR_INVALID_PARAM);
    *majorVersion = ACL_MAJOR_VERSION;
    *minorVersion = ACL_MINOR_VERSION;
    *patchVersion = ACL_PATCH_VERSION;
    return ACL_SUCCESS;
}

static bool find_version(const char *text, char *version)
{
    for (const char *line = text; *line; line += strcspn(line, "\n")) {
        while (isspace((unsigned char)*line)) line++;
        if (strncmp(line, "Version=", 8) != 0) continue;
        line += 8 + strspn(line + 8, " \t");
        size_t length = art_min(strcspn(line, "\n"), ACL_PKG_VERSION_MAX_SIZE - 1);
        while (length && isspace((unsigned char)line[length - 1])) length--;
        memcpy(version, line, length);
        version[length] = '\0';
        return true;
    }
    return false;
}

/* With `swap`, each - of the package's name becomes _, and the reverse. */
static bool read_version(const char *package, bool swap, art_text *path, char *version)
{
    const char *home = art_setting("ASCEND_HOME_PATH");
    if (home)
        art_text_add(path, "%s", home);
    else
        art_add_install_root(path);
    art_text_add(path, "/share/info/");
    for (const char *c = package; *c; c++)
        art_text_add(path, "%c", swap && (*c == '-' || *c == '_') ? '-' + '_' - *c : *c);
    art_text_add(path, "/version.info");
    art_text contents = {0};
    const bool found =
        art_read_file(art_text_chars(path), MAX_VERSION_FILE, &contents) == ART_FILE_READ &&
        find_version(art_text_chars(&contents), version);
    art_text_free(&contents);
    return found;
}

static aclError get_version(const char *pkgName, char *version)
{
    ART_REQUIRE(pkgName, ACL_ERROR_INVALID_PARAM);
    art_text path = {0};
    art_text swapped = {0};
    aclError status = ACL_SUCCESS;
    if (!read_version(pkgName, false, &path, version) &&
        !read_version(pkgName, true, &swapped, version))
        status = art_fail(ACL_ERROR_INVALID_FILE,
                          "pkgName='%.100s' has no readable %s with a Version= line", pkgName,
                          art_text_chars(&path));
    art_text_free(&path);
    art_text_free(&swapped);
    return status;
}

aclError aclsysGetVersionStr(char *pkgName, char *versionStr)
{
    ART_ENTER(ACL_ERROR_INVALID_FILE);
    ART_REQUIRE(versionStr, ACL_ERROR_INVALID_PARAM);
    return get_version(pkgName, versionStr);
}

/* -1 unless the text is major.minor.patch, optionally with an alpha, beta or rc and its number. */
static int64_t parse_version(const char *text)
{
    static const struct {
        const char *name;
        int offset;
    } stages[] = {{"alpha", -300}, {"beta", -200}, {"rc", -100}};
    int64_t number = 0;
    uint64_t part;
    for (int i = 0; i < 3; i++) {
        if (i && *text != '.') return -1;
        text += i != 0;
        if (!art_parse_number(&text, &part) || part > 999) return -1;
        number = number * 100 + (int64_t)part;
    }
    number *= 1000;
    if (!*text) return number;
    text += strspn(text, ".-_");
    for (size_t i = 0; i < ART_COUNT(stages); i++) {
        if (strncasecmp(text, stages[i].name, strlen(stages[i].name)) != 0) continue;
        text += strlen(stages[i].name);
        text += strspn(text, ".-_");
        part = 0;
        if (*text && (!art_parse_number(&text, &part) || *text || part > 999)) return -1;
        return number + stages[i].offset + (int64_t)part;
    }
    return -1;
}

aclError aclsysGetVersionNum(char *pkgName, int32_t *versionNum)
{
    ART_ENTER(ACL_ERROR_INVALID_FILE);
    ART_REQUIRE(versionNum, ACL_ERROR_INVALID_PARAM);
    char version[ACL_PKG_VERSION_MAX_SIZE] = "";
    ART_TRY(get_version(pkgName, version));
    const int64_t number = parse_version(version);
    if (number < 0 || number > INT32_MAX)
        return art_fail(ACL_ERROR_INTERNAL_ERROR,
                        "the version '%s' is not of the form 9.1.0 or 9.1.0-rc.1", version);
    *versionNum = (int32_t)number;
    return ACL_SUCCESS;
}
