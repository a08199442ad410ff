package dev.muster.examples.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaCheckIT {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'jsonrpc':'2.0','id':1,'method':'session/new','params':{'cwd':'/'}}",
        "{'jsonrpc':'2.0','id':1,'method':'session/prompt',"
            + "'params':{'sessionId':'s','prompt':[{'type':'resource_link','uri':'file:///a'}]}}",
        "{'jsonrpc':'2.0','id':1,'method':'session/cancel','params':{'sessionId':'s'}}",
        "{'jsonrpc':'2.0','id':1,'method':'session/invented','params':{}}",
        "{'jsonrpc':'2.0','id':1,'result':{'outcome':{'outcome':'selected'}}}",
        "{'jsonrpc':'2.0','id':1,'error':{'code':-32601}}",
        "{'method':'session/cancel','params':{'sessionId':'s'}}"
      })
  void aBadMessageIsRejected(String message) throws IOException {
    assertThat(new SchemaCheck().problems(message.replace('\'', '"'))).isNotEmpty();
  }

  @Test
  void aGoodMessageIsAccepted() throws IOException {
    String message = "{'jsonrpc':'2.0','method':'session/cancel','params':{'sessionId':'s'}}";

    assertThat(new SchemaCheck().problems(message.replace('\'', '"'))).isEmpty();
  }
}
