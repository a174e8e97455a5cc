// Reads and writes Tile's and LRN's attrs as Caffe's serialized layer parameters. Part of the optional library
// croplet::function (pkg-config croplet-function).
//
// Each call takes a `message`, which may be NULL. It receives the reason for a failure, or "" on success.
#ifndef CROPLET_CAFFE_H
#define CROPLET_CAFFE_H

#include <croplet/lrn.h>
#include <croplet/tile.h>

#ifdef __cplusplus
extern "C" {
#endif

// Enough bytes for a serialized TileParameter or LRNParameter.
#define CROPLET_CAFFE_MESSAGE_BYTES 64

// The fields that a message spells out: bit n stands for field number n. Caffe writes a field that was set even to its
// default, so giving the writer what the reader found brings back the same bytes. With 0, the writer leaves out
// whatever has its default value.
typedef uint32_t croplet_caffe_fields;

// Reads a caffe.TileParameter into attrs that came from croplet_tile_defaults(). The message has no layout, so that
// stays as it is. `fields` may be NULL. Bytes that are no such message are CROPLET_CORRUPT, and values that Caffe
// would refuse are CROPLET_INVALID_ARGUMENT; after a failure the attrs are unchanged.
CROPLET_API croplet_status croplet_read_caffe_tile(const void *bytes, size_t size, croplet_tile_attrs *attrs,
                                                   croplet_caffe_fields *fields, char message[CROPLET_MESSAGE_SIZE]);

// Writes a caffe.TileParameter and sets *size.
CROPLET_API croplet_status croplet_write_caffe_tile(const croplet_tile_attrs *attrs, croplet_caffe_fields fields,
                                                    uint8_t bytes[CROPLET_CAFFE_MESSAGE_BYTES], size_t *size,
                                                    char message[CROPLET_MESSAGE_SIZE]);

// The same for caffe.LRNParameter. An empty message is valid, and gives all the defaults.
CROPLET_API croplet_status croplet_read_caffe_lrn(const void *bytes, size_t size, croplet_lrn_attrs *attrs,
                                                  croplet_caffe_fields *fields, char message[CROPLET_MESSAGE_SIZE]);

CROPLET_API croplet_status croplet_write_caffe_lrn(const croplet_lrn_attrs *attrs, croplet_caffe_fields fields,
                                                   uint8_t bytes[CROPLET_CAFFE_MESSAGE_BYTES], size_t *size,
                                                   char message[CROPLET_MESSAGE_SIZE]);

#ifdef __cplusplus
}
#endif

#endif
