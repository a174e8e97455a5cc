// croplet._native. The package's Python files give it names, defaults and types.
#include "call.h"

static PyObject *isa(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
  SCOPED python_call call = {0};
  return begin_call(&call, 1, NULL, 0, 0) ? PyUnicode_FromString(croplet_context_isa(call.ctx)) : NULL;
}

static bool import_helper(const char *module_name, const char *name, PyObject **helper) {
  OWNED PyObject *module = PyImport_ImportModule(module_name);
  *helper = module ? PyObject_GetAttrString(module, name) : NULL;
  return *helper;
}

PyMODINIT_FUNC PyInit__native(void) {  // NOLINT(bugprone-reserved-identifier): Python derives the name
  static PyMethodDef methods[] = {{"isa", isa, METH_NOARGS, NULL}, {0}};
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "croplet._native", .m_size = -1,
                                   .m_methods = methods};
  static PyMethodDef *const tables[] = {jpeg_methods,
                                        glimpse_methods,
                                        resize_methods,
                                        layer_methods,
#ifdef CROPLET_WITH_FUNCTION
                                        function_methods,
                                        caffe_methods,
#endif
                                        NULL};
  if (!import_helper("croplet._errors", "Error", &helpers.error_type) ||
      !import_helper("croplet._errors", "error_for", &helpers.error_for) ||
      !import_helper("croplet._arrays", "as_bytes", &helpers.as_bytes) ||
      !import_helper("croplet._arrays", "as_list", &helpers.as_list) ||
      !import_helper("croplet._arrays", "as_choice", &helpers.as_choice) ||
      !import_helper("croplet._arrays", "output", &helpers.output) ||
      !import_helper("threading", "main_thread", &helpers.main_thread))
    return NULL;
  OWNED PyObject *module = PyModule_Create(&definition);
  if (!module || PyModule_AddStringConstant(module, "version", croplet_version()) != 0) return NULL;
  for (PyMethodDef *const *table = tables; *table; table++)
    if (PyModule_AddFunctions(module, *table) != 0) return NULL;
  return Py_NewRef(module);
}
