// Prints a statement for each row of each op, which calls the row's setter and discards the result.
#include <croplet/attrs.h>
#include <stdio.h>

int main(void) {
  const croplet_attr_table *table;
  for (size_t i = 0; (table = croplet_attr_table_at(i)); i++) {
    if (table == croplet_limits_table()) continue;
    for (const croplet_attr *attr = table->rows; attr < table->rows + table->count; attr++)
      printf("croplet_%s_with_%s(croplet_%s_defaults(), %s)\n", table->name, attr->name, table->name,
             attr->type == CROPLET_ATTR_FLOAT3 ? "1, 1, 1" : "1");
  }
  return 0;
}
