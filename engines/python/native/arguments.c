// Python's numbers, windows and attrs as C values. Whether a value is valid is for the library to say.
#include <string.h>

#include "call.h"

static bool refuse(PyObject *object, const char *name, const char *expected) {
  bool wrong_type = PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_TypeError);
  if (PyErr_Occurred() && !wrong_type && !PyErr_ExceptionMatches(PyExc_OverflowError)) return false;
  PyErr_Clear();
  OWNED PyObject *text = PyUnicode_FromFormat("%s must be %s, not %.80R", name, expected, object);
  if (!text) return false;
  if (wrong_type) {
    PyErr_SetObject(PyExc_TypeError, text);
    return false;
  }
  const char *message = PyUnicode_AsUTF8AndSize(text, NULL);
  return message && raise_status(CROPLET_INVALID_ARGUMENT, message);
}

bool read_int32(PyObject *object, const char *name, int32_t *value) {
  long long number = PyLong_AsLongLong(object);
  *value = (int32_t)number;
  return (*value == number && !PyErr_Occurred()) || refuse(object, name, "a 32-bit integer");
}

bool read_uint64(PyObject *object, const char *name, uint64_t *value) {
  OWNED PyObject *number = PyNumber_Index(object);
  if (number) *value = PyLong_AsUnsignedLongLong(number);
  return !PyErr_Occurred() || refuse(object, name, "an integer from 0 to 2**64 - 1");
}

// By value rather than by truth, so that NumPy's booleans pass and the string "false" does not.
bool read_flag(PyObject *object, const char *name, int32_t *value) {
  double number = PyFloat_AsDouble(object);
  *value = number == 1;
  return number == 0 || number == 1 || refuse(object, name, "True or False");
}

static bool read_float(PyObject *object, const char *name, float *value) {
  *value = (float)PyFloat_AsDouble(object);
  return !PyErr_Occurred() || refuse(object, name, "a number");
}

PyObject *as_list(PyObject *object) {
  if (PyTuple_Check(object) || PyList_Check(object) || PyLong_Check(object)) return Py_NewRef(object);
  return PyObject_CallFunctionObjArgs(helpers.as_list, object, NULL);
}

Py_ssize_t read_integers(PyObject *object, const char *name, Py_ssize_t least, Py_ssize_t most, int64_t *values) {
  OWNED PyObject *list = as_list(object);
  Py_ssize_t count = list ? PySequence_Size(list) : -1;
  bool valid = count >= least && count <= most;
  for (Py_ssize_t i = 0; valid && i < count; i++) {
    OWNED PyObject *item = PySequence_GetItem(list, i);
    if (item) values[i] = PyLong_AsLongLong(item);
    valid = !PyErr_Occurred();
  }
  if (valid) return count;
  char expected[64];
  PyOS_snprintf(expected, sizeof expected, "%s%zd integers of 64 bits or fewer", least < most ? "up to " : "", most);
  refuse(object, name, expected);
  return -1;
}

bool read_named_window(PyObject *object, const char *name, croplet_window *window) {
  if (object == Py_None) {
    *window = CROPLET_WHOLE_IMAGE;
    return true;
  }
  int64_t values[4] = {0};
  adapter_error error;
  if (read_integers(object, name, 4, 4, values) < 0) return false;
  return adapter_make_window(values[0], values[1], values[2], values[3], window, &error) || raise_error(&error);
}

static bool read_float3(PyObject *object, const char *name, float values[3]) {
  OWNED PyObject *list = as_list(object);
  if (!list) return false;
  bool is_list = PyTuple_Check(list) || PyList_Check(list);
  Py_ssize_t count = is_list ? PySequence_Size(list) : 1;
  if (count != 1 && count != 3) return refuse(object, name, "one number or three");
  for (Py_ssize_t i = 0; i < 3; i++) {
    OWNED PyObject *item = is_list ? PySequence_GetItem(list, i % count) : Py_NewRef(list);
    if (!item || !read_float(item, name, &values[i])) return false;
  }
  return true;
}

static bool read_choice(PyObject *object, const croplet_attr *attr, int32_t *value) {
  OWNED PyObject *name =
      PyUnicode_Check(object) ? Py_NewRef(object) : PyObject_CallFunctionObjArgs(helpers.as_choice, object, NULL);
  Py_ssize_t length;
  const char *text = name ? PyUnicode_AsUTF8AndSize(name, &length) : NULL;
  if (!text || strlen(text) != (size_t)length)
    return refuse(object, attr->name, text ? "a string without NUL" : "a string");
  adapter_error error;
  return adapter_parse_choice(attr, text, value, &error) || raise_error(&error);
}

static bool read_field(PyObject *object, const croplet_attr *attr, void *value) {
  switch (attr->type) {
    case CROPLET_ATTR_FLAG:
      return read_flag(object, attr->name, value);
    case CROPLET_ATTR_INT32:
      return read_int32(object, attr->name, value);
    case CROPLET_ATTR_UINT64:
      return read_uint64(object, attr->name, value);
    case CROPLET_ATTR_FLOAT:
      return read_float(object, attr->name, value);
    case CROPLET_ATTR_FLOAT3:
      return read_float3(object, attr->name, value);
    default:
      return read_choice(object, attr, value);
  }
}

static bool read_named_field(PyObject *key, PyObject *value, const attrs_target *targets) {
  Py_ssize_t length;
  const char *name = PyUnicode_AsUTF8AndSize(key, &length);
  if (!name) return false;
  for (const attrs_target *target = targets; target->table; target++) {
    const croplet_attr *attr = croplet_find_attr(target->table, name);
    if (attr && strlen(name) == (size_t)length)
      return value == Py_None || read_field(value, attr, croplet_attr_field(attr, target->attrs));
  }
  return PyErr_Format(PyExc_TypeError, "this call has no attribute %R", key);
}

bool read_fields(PyObject *source, const attrs_target *targets) {
  if (source == Py_None) return true;
  OWNED PyObject *fields = PyDict_Check(source) ? Py_NewRef(source) : PyObject_GenericGetDict(source, NULL);
  if (!fields) return PyErr_Format(PyExc_TypeError, "%.80R is not one of croplet's attrs or limits", source);
  PyObject *key, *value;
  for (Py_ssize_t position = 0; PyDict_Next(fields, &position, &key, &value);) {
    OWNED PyObject *held = Py_NewRef(value);
    bool is_private_state =
        fields != source && PyUnicode_Check(key) && PyUnicode_GetLength(key) > 0 && PyUnicode_ReadChar(key, 0) == '_';
    if (!is_private_state && !read_named_field(key, held, targets)) return false;
  }
  return true;
}

bool read_attrs(PyObject *sources, const attrs_target *targets) {
  Py_ssize_t count = PyTuple_Size(sources);
  for (Py_ssize_t i = 0; i < count; i++)
    if (!read_fields(PyTuple_GetItem(sources, i), targets)) return false;
  return count >= 0;
}
