/* Written by cbindgen: UPDATE_HEADER=1 cargo test -p mockless-jni */

#ifndef MOCKLESS_JNI_H
#define MOCKLESS_JNI_H

#include <jni.h>

jlong Java_dev_mocklesstester_core_engine_NativeEngine_start(JNIEnv *env,
                                                             jclass _class,
                                                             jbyteArray request);

jbyteArray Java_dev_mocklesstester_core_engine_NativeEngine_poll(JNIEnv *env,
                                                                 jclass _class,
                                                                 jlong handle,
                                                                 jint timeout_millis);

void Java_dev_mocklesstester_core_engine_NativeEngine_cancel(JNIEnv *env,
                                                             jclass _class,
                                                             jlong handle);

void Java_dev_mocklesstester_core_engine_NativeEngine_close(JNIEnv *env,
                                                            jclass _class,
                                                            jlong handle);

#endif  /* MOCKLESS_JNI_H */
