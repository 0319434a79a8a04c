import { mount } from '../../components/mount';
import { Panel } from '../../components/panel/panel';

mount(<Panel />);
