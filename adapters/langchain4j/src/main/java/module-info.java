import org.jspecify.annotations.NullMarked;

/** Reserved for an agent built on LangChain4j chat models. It has no API yet. */
@NullMarked
module dev.muster.langchain4j {
  requires static org.jspecify;
}
