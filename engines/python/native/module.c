// croplet._native. The package's Python files give it names, defaults and types.
#include "call.h"

static PyObject *isa(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
  SCOPED python_call call = {0};
  return begin_call(&call, 1, NULL, 0, 0) ? PyUnicode_FromString(croplet_context_isa(call.ctx)) : NULL;
}

static PyObject *describe_attr(const croplet_attr *attr) {
  static const char *const types[] = {
      [CROPLET_ATTR_FLAG] = "flag",  [CROPLET_ATTR_CHOICE] = "choice", [CROPLET_ATTR_INT32] = "int",
      [CROPLET_ATTR_UINT64] = "int", [CROPLET_ATTR_FLOAT] = "float",   [CROPLET_ATTR_FLOAT3] = "float3"};
  Py_ssize_t count = attr->choices ? (Py_ssize_t)attr->most + 1 : 0;
  OWNED PyObject *choices = PyTuple_New(count);
  for (Py_ssize_t i = 0; choices && i < count; i++) {
    PyObject *name = PyUnicode_FromString(attr->choices[i]);
    if (!name || PyTuple_SetItem(choices, i, name) != 0) return NULL;
  }
  return Py_BuildValue("ssdOs", attr->name, types[attr->type], attr->initial, choices, attr->help);
}

static PyObject *attr_tables(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
  OWNED PyObject *tables = PyDict_New();
  const croplet_attr_table *table;
  for (size_t index = 0; tables && (table = croplet_attr_table_at(index)); index++) {
    OWNED PyObject *rows = PyTuple_New((Py_ssize_t)table->count);
    for (size_t i = 0; rows && i < table->count; i++) {
      PyObject *row = describe_attr(&table->rows[i]);
      if (!row || PyTuple_SetItem(rows, (Py_ssize_t)i, row) != 0) return NULL;
    }
    if (!rows || PyDict_SetItemString(tables, table->name, rows) != 0) return NULL;
  }
  return Py_XNewRef(tables);
}

static bool import_helper(const char *module_name, const char *name, PyObject **helper) {
  OWNED PyObject *module = PyImport_ImportModule(module_name);
  *helper = module ? PyObject_GetAttrString(module, name) : NULL;
  return *helper;
}

PyMODINIT_FUNC PyInit__native(void) {  // NOLINT(bugprone-reserved-identifier): Python derives the name
  static PyMethodDef methods[] = {
      {"isa", isa, METH_NOARGS, NULL}, {"attr_tables", attr_tables, METH_NOARGS, NULL}, {0}};
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "croplet._native", .m_size = -1,
                                   .m_methods = methods};
  static PyMethodDef *const tables[] = {jpeg_methods,
                                        glimpse_methods,
                                        resize_methods,
                                        placement_methods,
                                        jitter_methods,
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
#ifdef Py_GIL_DISABLED
  // Each thread has its own context, and nothing that they share changes after the import.
  if (PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED) != 0) return NULL;
#endif
  for (PyMethodDef *const *table = tables; *table; table++)
    if (PyModule_AddFunctions(module, *table) != 0) return NULL;
  return Py_NewRef(module);
}
