/* Stand-ins for what Windows 10 has and Wine 8 lacks. wine.py puts them in the test prefix; none ships. */
#include <windows.h>

#define NOTHING(name) __declspec(dllexport) INT_PTR name(void) { return 0; }

#ifdef BCRYPTPRIMITIVES /* random bytes, for the libraries that are written in Rust */
BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG length);
__declspec(dllexport) BOOL ProcessPrng(PBYTE buffer, SIZE_T length) { return SystemFunction036(buffer, length); }
#endif

#ifdef ICUUC /* Qt's converters for legacy encodings, which the app does not use */
NOTHING(ucnv_open) NOTHING(ucnv_close) NOTHING(ucnv_reset) NOTHING(ucnv_getName) NOTHING(ucnv_getMaxCharSize)
NOTHING(ucnv_getStandardName) NOTHING(ucnv_getAvailableName) NOTHING(ucnv_countAvailable)
NOTHING(ucnv_toUnicode) NOTHING(ucnv_fromUnicode) NOTHING(ucnv_toUCountPending)
NOTHING(ucnv_fromUCountPending) NOTHING(ucnv_getToUCallBack) NOTHING(ucnv_getFromUCallBack)
NOTHING(ucnv_setToUCallBack) NOTHING(ucnv_setFromUCallBack) NOTHING(ucnv_cbToUWriteUChars)
NOTHING(ucnv_cbFromUWriteUChars) NOTHING(UCNV_TO_U_CALLBACK_SUBSTITUTE)
NOTHING(UCNV_FROM_U_CALLBACK_SUBSTITUTE)
#endif

#ifdef MSCMS /* the screen's colour profile, which Qt does without */
NOTHING(OpenColorProfileW) NOTHING(CloseColorProfile) NOTHING(GetColorProfileFromHandle)
NOTHING(WcsCreateIccProfile)
#endif
