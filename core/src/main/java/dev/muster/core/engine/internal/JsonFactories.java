package dev.muster.core.engine.internal;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;

/** Where the main modules' JSON parsers and generators come from. */
public final class JsonFactories {
  private JsonFactories() {}

  /**
   * Jackson's default pool of buffers is a thread-local, which would outlive us on a host's
   * threads.
   */
  public static JsonFactoryBuilder builder() {
    return new JsonFactoryBuilder().recyclerPool(JsonRecyclerPools.newBoundedPool(4));
  }
}
